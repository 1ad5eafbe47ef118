//! What WebKitGTK and the C library keep for the life of a process, unless they are made not to.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::{fs, slice};

/// As much of the name as the kernel keeps.
const NETWORK_PROCESS: &str = "WebKitNetworkPr";

pub fn give_back() {
    end_network_process();
    #[cfg(target_env = "gnu")]
    // SAFETY: it releases only memory that is already free.
    unsafe {
        libc::malloc_trim(0);
    }
    unmap_idle_code();
}

/// It outlives the last webview, and WebKit has no call to end it. The next window starts another.
fn end_network_process() {
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    for id in lists.collect::<String>().split_whitespace() {
        let name = fs::read_to_string(format!("/proc/{id}/comm")).unwrap_or_default();
        if name.trim_end() == NETWORK_PROCESS
            && let Ok(child) = id.parse()
        {
            // SAFETY: a signal to another process touches no memory here.
            unsafe { libc::kill(child, libc::SIGTERM) };
        }
    }
}

/// The code of the browser and the graphics driver is most of what is resident. Unmapped, it is
/// plain file cache, which the kernel gives up first and maps again at the next touch.
fn unmap_idle_code() {
    let mut clean = clean_mappings(&fs::read_to_string("/proc/self/smaps").unwrap_or_default());
    // SAFETY: `clean` outlives the call, and is of the type that `unmap_in` takes it for.
    unsafe { libc::dl_iterate_phdr(Some(unmap_in), (&raw mut clean).cast()) };
}

unsafe extern "C" fn unmap_in(
    object: *mut libc::dl_phdr_info,
    _: usize,
    clean: *mut c_void,
) -> c_int {
    // SAFETY: the loader describes a loaded object, and `unmap_idle_code` passes the list.
    let (base, segments, clean) = unsafe {
        let object = &*object;
        let segments = slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
        (object.dlpi_addr, segments, &*clean.cast::<Vec<Range<usize>>>())
    };
    for segment in segments.iter().filter(|it| it.p_type == libc::PT_LOAD) {
        let start = base.wrapping_add(segment.p_vaddr) as usize;
        if segment.p_flags & libc::PF_W == 0
            && let Some(mapping) = clean.iter().find(|mapping| mapping.contains(&start))
        {
            // SAFETY: it only reads a constant.
            let first_page = start - start % unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
            let end = mapping.end.min(start + segment.p_filesz as usize);
            // SAFETY: these pages are the file's own, unchanged, so they read the same afterwards.
            // The loader's lock is held, so the object is not unloaded meanwhile.
            unsafe {
                libc::madvise(first_page as *mut c_void, end - first_page, libc::MADV_DONTNEED)
            };
        }
    }
    0
}

/// The read-only mappings in which no page was ever written, as a debugger or a driver might have.
fn clean_mappings(smaps: &str) -> Vec<Range<usize>> {
    let address = |hex| usize::from_str_radix(hex, 16).ok();
    let (mut clean, mut mapping) = (Vec::new(), None);
    for line in smaps.lines() {
        match Vec::from_iter(line.split_whitespace())[..] {
            [range, "r--p" | "r-xp", _, _, _, path, ..] if path.starts_with('/') => {
                mapping =
                    range.split_once('-').and_then(|(from, to)| Some(address(from)?..address(to)?));
            }
            ["Anonymous:" | "Swap:", size, _] if size != "0" => mapping = None,
            ["VmFlags:", ..] => clean.extend(mapping.take()),
            _ => {}
        }
    }
    clean
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pages_that_a_file_can_give_back_are_clean() {
        let mapping = |head: &str, written: u32, swapped: u32| {
            format!("{head}\nAnonymous: {written} kB\nSwap: {swapped} kB\nVmFlags: rd mr\n")
        };
        let smaps = [
            mapping("1000-2000 r-xp 0 fe:00 7 /lib/a b.so", 0, 0),
            mapping("2000-3000 r--p 0 fe:00 7 /lib/relocated.so", 4, 0),
            mapping("3000-4000 r--p 0 fe:00 7 /lib/relocated.so", 0, 4),
            mapping("4000-5000 rw-p 0 fe:00 7 /lib/data.so", 0, 0),
            mapping("5000-6000 r-xp 0 00:00 0 [vdso]", 0, 0),
            mapping("6000-7000 r--p 0 fe:00 7 /lib/constants.so", 0, 0),
        ];
        assert_eq!(clean_mappings(&smaps.concat()), [0x1000..0x2000, 0x6000..0x7000]);
    }
}
