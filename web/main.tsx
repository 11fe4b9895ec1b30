import { render } from 'preact';
import { App } from './app.tsx';
import './styles/theme.css';
import './styles/controls.css';
import './styles/shell.css';
import './styles/graph.css';
import './styles/federation.css';
import './styles/plan.css';
import './styles/circuit.css';
import './styles/slices.css';
import './styles/query.css';

render(<App />, document.body);
