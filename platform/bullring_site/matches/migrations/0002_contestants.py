import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0002_contestants"),
        ("leagues", "0002_contestants"),
        ("matches", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("opponents", models.JSONField()),
                ("games", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("idle_since", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("stopped", "Stopped"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="running",
                        max_length=16,
                    ),
                ),
                ("verdict", models.CharField(default="undecided", max_length=16)),
                ("line_ups", models.PositiveIntegerField(default=0)),
                ("games", models.PositiveIntegerField(default=0)),
                ("total", models.FloatField(default=0)),
                ("squares", models.FloatField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("new_problem", models.TextField(blank=True)),
                ("old_problem", models.TextField(blank=True)),
            ],
        ),
        migrations.AddField(
            model_name="match",
            name="created_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="match",
            name="is_rated",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="bot_seed",
            field=models.CharField(blank=True, max_length=20),
        ),
        migrations.AddField(
            model_name="seat",
            name="first_fault",
            field=models.JSONField(null=True),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("faulted_games__gt", 0)),
                fields=["bot", "-match"],
                name="seat_faults",
            ),
        ),
        migrations.AddField(
            model_name="comparison",
            name="bot",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="comparisons",
                to="bots.bot",
            ),
        ),
        migrations.AddField(
            model_name="comparison",
            name="new",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="bots.version"
            ),
        ),
        migrations.AddField(
            model_name="comparison",
            name="old",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="bots.version"
            ),
        ),
        migrations.AddField(
            model_name="comparison",
            name="season",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="comparisons",
                to="leagues.season",
            ),
        ),
        migrations.AddField(
            model_name="batch",
            name="comparison",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="batches",
                to="matches.comparison",
            ),
        ),
    ]
