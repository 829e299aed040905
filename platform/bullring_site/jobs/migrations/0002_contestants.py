import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0002_contestants"),
        ("jobs", "0001_initial"),
        ("leagues", "0002_contestants"),
        ("matches", "0002_contestants"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="job",
            name="job_is_check_or_match",
        ),
        migrations.RemoveField(
            model_name="job",
            name="runtime",
        ),
        migrations.AddField(
            model_name="job",
            name="batch",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="job",
                to="matches.batch",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="runtimes",
            field=models.TextField(default="python"),
        ),
        migrations.AddField(
            model_name="worker",
            name="contents",
            field=models.JSONField(default=dict),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("batch__isnull", True), ("match__isnull", True), ("version__isnull", False)
                    ),
                    models.Q(
                        ("batch__isnull", True), ("match__isnull", False), ("version__isnull", True)
                    ),
                    models.Q(
                        ("batch__isnull", False), ("match__isnull", True), ("version__isnull", True)
                    ),
                    _connector="OR",
                ),
                name="job_has_one_kind",
            ),
        ),
    ]
