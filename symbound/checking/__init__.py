"""From a goal to a certificate or a witness. Every claim, whatever its source, is decided here."""
