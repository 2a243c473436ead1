from django.urls import path

from arena.features.joining import editor, views

urlpatterns = [
    path("join", views.join, name="join"),
    path("join/sign-in", views.sign_in, name="sign-in"),
    path("join/sandbox", editor.sandbox, name="sandbox"),
    path("bots", views.lobby, name="lobby"),
    path("bots/<int:bot_id>", views.bot, name="bot"),
    path("bots/<int:bot_id>/editor", views.edit_in_browser, name="editor"),
]
