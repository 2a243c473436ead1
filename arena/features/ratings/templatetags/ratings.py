from django import template

from arena.features.ratings.leaderboard import ratings_of

register = template.Library()
register.simple_tag(ratings_of)
