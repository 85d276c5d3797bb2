import "./forms.js";
import "./lists.js";
import "./outbox.js";
