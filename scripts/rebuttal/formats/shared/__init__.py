"""What formats are declared with, and the parts of their rules that they share."""
