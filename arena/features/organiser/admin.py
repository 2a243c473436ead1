"""Django's own admin pages, for organisers' accounts and for tokens."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest
from django.template.loader import render_to_string

from arena.core.accounts.models import Token

# Every admin account is an organiser, so there are no permissions to group.
admin.site.unregister([Group, User])
# Django's own pages take their titles from these, and its model cannot be given others.
User._meta.verbose_name, User._meta.verbose_name_plural = "organiser", "organisers"


def time_column(field: str, title: str) -> Any:
    """A column that admin.js shows by the organiser's own clock, with its zone."""

    @admin.display(description=title, ordering=field)
    def when(row: object) -> str:
        return render_to_string("features/organiser/time.html", {"moment": getattr(row, field)})

    return when


@admin.register(User)
class OrganiserAdmin(UserAdmin):  # type: ignore[type-arg]
    list_display = ("username", "is_active", time_column("last_login", "Last signed in"))
    list_filter = search_fields = ()
    add_form_template = "admin/change_form.html"
    fieldsets = [(None, {"fields": ("username", "password", "is_active")})]
    add_fieldsets = [(None, {"fields": ("username", "password1", "password2")})]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_superuser = True
        super().save_model(request, obj, form, change)


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Lists tokens so that they can be revoked, by deleting them."""

    fields = ("use", "bot")
    list_display = (*fields, time_column("created_at", "Created"))
    list_filter = ("use",)
    list_select_related = ("bot",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False
