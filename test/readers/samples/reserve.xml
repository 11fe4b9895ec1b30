<?xml version="1.0" encoding="UTF-8"?>
<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
  <soap:Header>
    <h:nsiHeader xmlns:h="http://schemas.ogf.org/nsi/2013/12/framework/headers">
      <protocolVersion>application/vnd.ogf.nsi.cs.v2.provider+soap</protocolVersion>
      <correlationId>urn:uuid:7f0e5c1a-52b4-4c0e-9d7a-3c1f6b8e2a90</correlationId>
      <requesterNSA>urn:ogf:network:campus.example:2027:nsa</requesterNSA>
      <providerNSA>urn:ogf:network:lab.example:2027:nsa</providerNSA>
    </h:nsiHeader>
  </soap:Header>
  <soap:Body>
    <c:reserve xmlns:c="http://schemas.ogf.org/nsi/2013/12/connection/types">
      <description>Zürich</description>
      <criteria version="2">
        <schedule><startTime>2090-01-01T09:00:00Z</startTime><endTime>2090-01-02T10:00:00+01:00</endTime></schedule>
        <serviceType>http://services.ogf.org/nsi/2013/12/descriptions/EVTS.A-GOLE</serviceType>
        <p:p2ps xmlns:p="http://schemas.ogf.org/nsi/2013/12/services/point2point">
          <capacity>500</capacity>
          <directionality>Bidirectional</directionality>
          <symmetricPath>true</symmetricPath>
          <sourceSTP>urn:ogf:network:lab.example:2027:topology:harbor-rack:lab?vlan=120-129</sourceSTP>
          <destSTP>urn:ogf:network:lab.example:2027:topology:summit-rack:observatory</destSTP>
          <ero><orderedSTP order="0"><stp>urn:ogf:network:lab.example:2027:topology:exchange</stp></orderedSTP></ero>
          <parameter type="protection">UNPROTECTED</parameter>
          <inclusion type="http://schemas.ogf.org/nml/2012/10/ethernet#vlan"><gte>100</gte><lt>400</lt></inclusion>
          <exclusion type="stp"><eq>urn:ogf:network:lab.example:2027:topology:harbor-rack:lab?vlan=120</eq></exclusion>
        </p:p2ps>
      </criteria>
    </c:reserve>
  </soap:Body>
</soap:Envelope>
