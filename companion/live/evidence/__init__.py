"""The pictures and sound that each ruling rests on."""
