import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("leagues", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("text", models.TextField()),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="announcements",
                        to="leagues.league",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("league_created", "Created the league"),
                            ("settings_changed", "Changed the settings"),
                            ("code_changed", "Changed a join code"),
                            ("joined", "Joined"),
                            ("member_added", "Added a member"),
                            ("member_changed", "Changed a member"),
                            ("member_removed", "Removed a member"),
                            ("roster_imported", "Imported a roster"),
                            ("password_reset", "Reset a password"),
                            ("deadline_set", "Set the deadline"),
                            ("finals_started", "Started the finals"),
                            ("finals_cancelled", "Cancelled the finals"),
                            ("finals_published", "Published the finals"),
                            ("season_archived", "Archived the season"),
                            ("season_started", "Started a season"),
                            ("baseline_uploaded", "Uploaded a baseline"),
                            ("marking_changed", "Changed the bars or marks"),
                            ("submissions_downloaded", "Downloaded the submissions"),
                            ("paused", "Paused the league"),
                            ("resumed", "Resumed the league"),
                            ("job_requeued", "Requeued a job"),
                            ("match_voided", "Voided a match"),
                            ("match_restored", "Restored a match"),
                            ("bot_voided", "Disqualified a bot, and voided its matches"),
                            ("disqualified", "Disqualified a bot"),
                            ("reinstated", "Reinstated a bot"),
                            ("version_activated", "Made a version active"),
                            ("bot_retired", "Retired a bot"),
                            ("bot_unretired", "Brought a bot back"),
                            ("match_pinned", "Pinned a match"),
                            ("match_unpinned", "Unpinned a match"),
                            ("announced", "Posted an announcement"),
                            ("announcement_removed", "Removed an announcement"),
                        ],
                        max_length=32,
                    ),
                ),
                ("subject", models.TextField(blank=True)),
                ("detail", models.TextField(blank=True)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="leagues.league",
                    ),
                ),
            ],
        ),
    ]
