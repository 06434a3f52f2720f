"""The audit across its whole width: types, encodings, codecs, outputs, interfaces and growth."""
