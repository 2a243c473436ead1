from django.urls import path

from arena.features.manual import views

urlpatterns = [path("docs", views.index, name="docs"), path("docs/<str:name>", views.page, name="docs-page")]
