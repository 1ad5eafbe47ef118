use tempfile::TempDir;

use super::*;

const PASSPHRASE: &str = "correct horse";

fn with_key() -> (TempDir, Keystore, Signer) {
    let folder = TempDir::new().unwrap();
    let store = Keystore::new(Home::at(folder.path().join("home")));
    assert_eq!(store.place().unwrap(), None);
    let signer = store.create_in_file("ops", PASSPHRASE.into()).unwrap();
    (folder, store, signer)
}

#[test]
fn a_key_file_opens_only_with_its_passphrase() {
    let (_folder, store, made) = with_key();
    assert!(matches!(store.unlock("ops", "wrong horse".into()), Err(KeyError::WrongPassphrase)));
    let opened = store.unlock("another", PASSPHRASE.into()).unwrap();
    assert_eq!((opened.name.as_str(), opened.key.public()), ("ops", made.key.public()));
}

#[test]
fn a_short_passphrase_writes_nothing() {
    let folder = TempDir::new().unwrap();
    let store = Keystore::new(Home::at(folder.path()));
    assert!(matches!(store.create_in_file("ops", "short".into()), Err(KeyError::ShortPassphrase)));
    assert_eq!(store.place().unwrap(), None);
}

#[test]
fn a_lost_key_is_not_replaced() {
    let (_folder, store, _) = with_key();
    fs::remove_file(store.key_file()).unwrap();
    assert!(matches!(store.unlock("ops", PASSPHRASE.into()), Err(KeyError::Lost { .. })));
    assert!(matches!(store.create_in_file("ops", PASSPHRASE.into()), Err(KeyError::Exists)));
    assert!(matches!(store.create_in_keyring("ops"), Err(KeyError::Exists)));
}

#[test]
fn only_a_lost_key_can_be_replaced() {
    let (_folder, store, old) = with_key();
    assert!(matches!(store.replace_lost(Some(PASSPHRASE.into())), Err(KeyError::Exists)));
    fs::remove_file(store.key_file()).unwrap();
    let new = store.replace_lost(Some(PASSPHRASE.into())).unwrap();
    assert_ne!(new.key.public(), old.key.public());
    assert_eq!(store.unlock("ops", PASSPHRASE.into()).unwrap().key.public(), new.key.public());
}

#[test]
fn a_replacement_that_was_cut_short_can_be_made_again() {
    let (_folder, store, old) = with_key();
    fs::remove_file(store.key_file()).unwrap();
    let recorded = || store.record().unwrap().unwrap().public_key;
    assert!(matches!(store.replace_lost(Some("short".into())), Err(KeyError::ShortPassphrase)));
    assert_eq!(recorded(), old.key.public());

    // What a crash between the two writes leaves: the new record, and no key.
    let unsaved = store.replace_lost(Some(PASSPHRASE.into())).unwrap();
    fs::remove_file(store.key_file()).unwrap();
    assert_eq!(recorded(), unsaved.key.public());
    assert!(store.stored().is_err_and(|error| error.is_loss()));

    let new = store.replace_lost(Some(PASSPHRASE.into())).unwrap();
    let opened = store.unlock("another", PASSPHRASE.into()).unwrap();
    assert_eq!((opened.name.as_str(), opened.key.public()), ("ops", new.key.public()));
}

#[test]
fn damage_is_not_taken_for_a_first_run_or_a_wrong_passphrase() {
    let (_folder, store, _) = with_key();
    fs::write(store.key_file(), "not age").unwrap();
    assert!(matches!(store.unlock("ops", PASSPHRASE.into()), Err(KeyError::Damaged { .. })));
    fs::write(store.record_file(), "{").unwrap();
    assert!(matches!(store.place(), Err(KeyError::Damaged { .. })));
}

#[test]
fn a_swapped_key_is_refused() {
    let ((_ours, store, _), (_theirs, other, _)) = (with_key(), with_key());
    fs::copy(other.key_file(), store.key_file()).unwrap();
    assert!(matches!(store.unlock("ops", PASSPHRASE.into()), Err(KeyError::OtherKey(_))));
}

#[test]
fn a_first_run_that_was_cut_short_keeps_its_key() {
    let (_folder, store, made) = with_key();
    fs::remove_file(store.record_file()).unwrap();
    assert_eq!(store.place().unwrap(), Some(Place::File));
    assert_eq!(store.unlock("ops", PASSPHRASE.into()).unwrap().key.public(), made.key.public());
    assert!(store.record_file().exists());
}
