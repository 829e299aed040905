"""These tables list every route of the site, with the least role that may use it."""

import re

from django.urls import URLResolver, get_resolver

from bullring_site.api import api

ROLES = ["stranger", "outsider", "spectator", "contestant", "owner", "organiser", "admin"]
"""Each role may do all that those before it may. An outsider organises another league."""

PAGES = {
    "stranger": """
        healthz metrics home set_language rules ratings runtimes setup join join_with welcome
        manual manual_page manual_picture manual_download
        play play_game play_move play_replay play_analysis
        account_signup account_login account_logout account_inactive account_email
        account_confirm_email account_reset_password account_reset_password_done
        account_reset_password_from_key account_reset_password_from_key_done
        github_login github_callback openid_connect_login openid_connect_callback
        socialaccount_login_cancelled socialaccount_login_error socialaccount_signup
    """,
    "outsider": """
        account account_change_password account_set_password socialaccount_connections
        tokens revoke_token export_account delete_account enter new_league
        choose_workshop signed_in_again
    """,
    "spectator": """
        league projector league_game league_games season finals bot version
        match replay game game_analysis cup cup_projector lessons
    """,
    "contestant": "upload remote workshop start_draft copy_draft",
    "owner": """
        retire unretire activate download compare comparison stop_comparison challenge seat_log
        draft draft_files download_draft delete_draft enter_draft play_draft compare_draft
        run stop_run run_analysis report
    """,
    "organiser": """
        desk league_log pause resume requeue withdraw void restore pin unpin disqualify reinstate
        delete_league
        members member remove_member reset_member set_code roster import_roster issue_codes
        gradebook fill_gradebook
        season_control freeze reopen publish_finals cancel_finals archive next_season
        correction publish_correction discard_correction
        cups reveal_cup delete_cup
        marks results_csv submissions similarity league_settings
    """,
    "admin": "people change_person workers",
    "nobody": "game_embed",
}
OPERATIONS = {
    "stranger": "create_token list_runtimes list_leagues",
    "outsider": "get_account list_tokens revoke_token list_own_bots create_league join_league",
    "spectator": """
        get_league get_standings list_seasons get_finals list_announcements list_bots get_bot
        list_cups get_cup
        download_games list_head_to_head
        list_versions get_version list_bot_matches list_matches get_match download_replay
    """,
    "contestant": "upload_version register_remote",
    "owner": """
        change_bot activate_version get_check_log download_version list_faults ask_for_match
        list_comparisons start_comparison get_comparison stop_comparison get_seat_log get_seat_notes
        list_challenges
    """,
    "organiser": """
        change_league list_members put_member remove_member reset_password list_codes make_code
        delete_league
        remove_code import_roster start_season set_deadline archive_season estimate_finals
        start_finals publish_finals cancel_finals disqualify_bot reinstate_bot change_match
        get_correction change_correction publish_correction discard_correction
        get_marking set_marking list_results download_results download_submissions list_alike
        preview_gradebook fill_gradebook
        start_cup reveal_cup delete_cup
        list_jobs requeue_job list_workers announce remove_announcement list_events
    """,
}


def least_roles(table):
    return {name: role for role, names in table.items() for name in names.split()}


def pages(patterns=None, prefix="/"):
    """Return each page's path by its name, with `{blanks}` for its parameters.

    The API's and the workers' routes are left out.
    """
    found = {}
    for each in get_resolver().url_patterns if patterns is None else patterns:
        with_blanks = re.sub(r"\(\?P<(\w+)>.*?\)|<\w+:(\w+)>", r"{\1\2}", str(each.pattern))
        path = prefix + with_blanks.strip("^$")
        if not isinstance(each, URLResolver):
            found[each.name or path] = path
        elif path not in ("/api/v1/", "/worker/v1/"):
            found |= pages(each.url_patterns, path)
    return found


def operations():
    """Return each API operation's method and path, by its name."""
    paths = api.get_openapi_schema(path_prefix="/")["paths"]
    return {
        paths[path][verb]["operationId"]: (verb, path) for path in paths for verb in paths[path]
    }


def fill(path, blanks):
    """Fill in a path's blanks. Each is looked up by the word before it, or else by its own name."""

    def value(found):
        return found[1] + str(blanks.get(found[1], blanks.get(found[2], 1)))

    return re.sub(r"(\w+/|/|-)\{(\w+)\}", value, path)
