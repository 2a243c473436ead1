from django.urls import path

from arena.play.checks import views

urlpatterns = [path("bots/<int:bot_id>/check", views.check, name="check-bot")]
