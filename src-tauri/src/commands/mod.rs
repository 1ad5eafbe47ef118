//! What the window can ask for.
//!
//! To add a command: write it in one of these files, give it a line in `handler`, which `build.rs`
//! reads to allow it, and a typed line in `ui/src/lib/ipc.ts`.

mod backends;
mod batch;
mod card;
mod change;
mod connections;
mod connectors;
mod edit;
mod flagged;
mod gates;
mod gist;
mod grants;
mod history;
mod kept;
mod launch;
mod list;
mod mcp;
mod policy_draft;
mod preview;
mod resident;
mod rules;
mod services;
mod settings;
mod team;
mod timeline;
mod view;
mod why;

pub use batch::Batch;
pub use connections::{Planned, pin_gate_key};
pub use grants::Offered;
pub use kept::Kept;
pub use list::count_waiting;
pub use policy_draft::Reviewed;
use tauri::ipc::Invoke;

pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
    tauri::generate_handler![
        launch::launch,
        launch::retry_launch,
        launch::create_key,
        launch::replace_key,
        launch::unlock,
        kept::kept,
        kept::keep,
        launch::demo_story,
        launch::reset_demo,
        list::list,
        list::locate,
        batch::summarise_batch,
        batch::decide_in_batch,
        history::check_audit,
        history::export_audit,
        history::export_history,
        card::card,
        preview::preview_rows,
        preview::preview_locate,
        preview::preview_find,
        preview::preview_table,
        preview::preview_image,
        change::change_standing,
        card::decide,
        card::refresh,
        card::settle,
        why::considered,
        grants::offer_grant,
        grants::save_grant,
        edit::edit_start,
        edit::edit_fields,
        edit::edit_hunks,
        edit::edit_text,
        edit::edit,
        edit::undo,
        timeline::timeline,
        settings::pick_folder,
        settings::add_workspace,
        settings::remove_workspace,
        settings::add_agent,
        settings::remove_agent,
        settings::setup,
        settings::settings,
        settings::allow_commands,
        settings::set_retention,
        mcp::add_mcp_server,
        mcp::remove_mcp_server,
        mcp::start_mcp_server,
        mcp::review_mcp_server,
        connections::connections,
        connections::plan_connection,
        connections::apply_connection,
        services::save_mail,
        services::remove_mail,
        services::send_test_mail,
        services::save_endpoint,
        services::remove_endpoint,
        backends::save_backend,
        backends::save_limits,
        backends::remove_backend,
        backends::test_backend,
        backends::pick_list,
        connectors::save_connector,
        connectors::remove_connector,
        connectors::test_connector,
        connectors::respond,
        gates::read_invitation,
        gates::pair_gate,
        gates::forget_gate,
        gates::reconnect_gate,
        gates::accept_new_log,
        gates::unlock_for,
        gates::lock_gates,
        rules::rules,
        rules::suggestions,
        rules::overview,
        rules::revoke_grant,
        policy_draft::check_policy,
        policy_draft::choose_preset,
        policy_draft::try_command,
        policy_draft::review_policy,
        policy_draft::save_policy,
        resident::set_paused,
        resident::set_quiet_hours,
        resident::set_start_at_login,
        resident::quit,
    ]
}
