// Starts labelling on the examples page of a kind whose outputs are text.
import { ExamplesLabeller } from "./examples-labeller.js";

ExamplesLabeller.start();
