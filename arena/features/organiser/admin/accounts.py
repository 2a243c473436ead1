from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest

from arena.core.accounts.models import Token
from arena.features.organiser.admin.lists import time_column

# Every admin account is an organiser, so there are no permissions to group.
admin.site.unregister([Group, User])
# Django's own pages take their titles from these, and its model cannot be given others.
User._meta.verbose_name, User._meta.verbose_name_plural = "organiser", "organisers"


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
