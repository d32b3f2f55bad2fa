"""Dense and structured matrices at run time, in either arithmetic."""
