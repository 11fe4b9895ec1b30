<?xml version="1.0" encoding="UTF-8"?>
<methodCall>
  <methodName>echo</methodName>
  <params>
    <param><value><string>déjà vu</string></value></param>
    <param><value><array><data><value><int>12</int></value><value><double>1.5</double></value></data></array></value></param>
    <param><value><struct>
      <member><name>on</name><value><boolean>1</boolean></value></member>
      <member><name>at</name><value><dateTime.iso8601>20300102T03:04:05</dateTime.iso8601></value></member>
      <member><name>key</name><value><base64>c2VsdmVkZ2U=</base64></value></member>
    </struct></value></param>
  </params>
</methodCall>
