"""The dashboard and the phones' pages. Views parse, call and render; they decide nothing."""
