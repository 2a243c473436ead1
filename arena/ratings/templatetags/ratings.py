from django import template

from arena.ratings.tables import ratings_of

register = template.Library()
register.simple_tag(ratings_of)
