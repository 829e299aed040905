import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Remote",
            fields=[
                (
                    "bot",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="remote",
                        serialize=False,
                        to="bots.bot",
                    ),
                ),
                ("address", models.CharField(max_length=300)),
                ("token", models.CharField(max_length=200)),
            ],
        ),
        migrations.AddField(
            model_name="bot",
            name="is_remote",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="bot",
            name="retired_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="benched",
            field=models.CharField(
                blank=True,
                choices=[("faults", "Benched"), ("review", "Benched for review")],
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="chosen_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="entry",
            name="judged_since",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="version",
            name="runtime",
            field=models.CharField(blank=True, default="python", max_length=64),
        ),
        migrations.AlterField(
            model_name="version",
            name="state",
            field=models.CharField(
                choices=[
                    ("checking", "Being checked"),
                    ("accepted", "Accepted"),
                    ("rejected", "Rejected"),
                    ("unchecked", "Could not be checked"),
                    ("remote", "Remote"),
                ],
                default="checking",
                max_length=16,
            ),
        ),
    ]
