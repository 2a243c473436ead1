from django.contrib import admin
from django.contrib.auth.admin import Group  # type: ignore[attr-defined]
from django.http import HttpRequest

from arena.accounts.models import Token

# Every admin account is an organiser, so there are no permissions to group.
admin.site.unregister(Group)


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Lists tokens so that they can be revoked, by deleting them."""

    list_display = fields = ("use", "bot", "created_at")
    list_filter = ("use",)
    list_select_related = ("bot",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False
