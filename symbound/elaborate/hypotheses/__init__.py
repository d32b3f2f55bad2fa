"""What the user gives: declarations, definitions, laws and relations."""
