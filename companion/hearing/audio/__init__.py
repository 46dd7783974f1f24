"""Signal tools: spectra, onsets, and what each kind of microphone can tell apart."""
