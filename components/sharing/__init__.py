"""Links, QR codes, and rooms that follow a presenter."""
