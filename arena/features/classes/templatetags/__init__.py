"""Parts that the class lends to the organiser's other pages."""
