"""Tables, hands, lamps and cameras."""
