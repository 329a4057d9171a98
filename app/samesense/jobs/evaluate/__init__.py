"""Reading labelled files, and grading scores against them."""
