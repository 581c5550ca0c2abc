"""Files of a model's replies without references or scores, as OpenAI's batches and AlpacaEval write them."""
