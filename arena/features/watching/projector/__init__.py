"""The wall: one page that tells the room the story of its event, and the organiser's remote for it.

`choosing` picks the tournament, `story` lists its scenes, `progress` says which of them is on, and `slides`
gives the browser what to draw. All of it goes by what anyone may see, so no sealed result can reach the wall.
"""
