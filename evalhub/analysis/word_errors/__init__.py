"""The errors behind a WER or a CER: aligned under each output, and counted as confusions."""
