//! Writes a file whole or not at all.
//!
//! The new file has no name until it is complete, so a failure or a signal leaves the folder as it was.

use std::{
    fs::{self, File, Permissions},
    io::{self, Seek, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};

use super::output::{cannot_create, create};

pub fn write(path: &Path, force: bool, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !force || !old.is_file()) {
        // This refuses a file that exists, or opens a device or a pipe, which cannot be replaced.
        return fill(&mut create(path, force)?).with_context(cannot_write);
    }
    let permissions = old.map(|old| old.permissions());
    let is_read_only = permissions.as_ref().is_some_and(Permissions::readonly);
    ensure!(!is_read_only, "{} is read-only; choose another name", path.display());

    // Replace what a symbolic link points to, not the link.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path)).with_context(cannot_write)?;
    let folder = target.parent().with_context(cannot_write)?;
    let mut unnamed = tempfile::tempfile_in(folder).map_err(|error| cannot_create(path, &error))?;
    fill(&mut unnamed).with_context(cannot_write)?;
    if permissions.is_some() {
        // Some file systems report a full disk only now, and the old file must outlive that.
        unnamed.sync_all().with_context(cannot_write)?;
    }

    // Only a rename replaces a file in one step, so the new one needs a name of its own for a moment.
    let named = tempfile::Builder::new().prefix(".tickscope-").make_in(folder, |name| give_name(&unnamed, name));
    let named = named.with_context(cannot_write)?;
    if let Some(permissions) = permissions {
        fs::set_permissions(&named, permissions).with_context(cannot_write)?;
    }
    let persisted = if force { named.persist(&target) } else { named.persist_noclobber(&target) };
    persisted.map_err(|failure| cannot_create(path, &failure.error))
}

/// Most file systems on Linux can link a file that has no name. The others get a copy.
fn give_name(mut unnamed: &File, name: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};

        let descriptor = format!("/proc/self/fd/{}", unnamed.as_raw_fd());
        if linkat(CWD, descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW).is_ok() {
            return Ok(());
        }
    }
    unnamed.rewind()?;
    let mut copy = File::create_new(name)?;
    let copied = io::copy(&mut unnamed, &mut copy).and_then(|_| copy.sync_all());
    copied.inspect_err(|_| _ = fs::remove_file(name))
}
