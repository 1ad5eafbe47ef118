//! Ports for programs that must be told theirs: WebKit, its driver, and a gate that restarts.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::ops::Range;
use std::process;
use std::sync::atomic::{AtomicU32, Ordering};

/// Below the ports that the kernel hands out, so no other socket gets one by chance.
const PORTS: Range<u32> = 12_000..32_000;
/// Keeps test programs with neighbouring ids apart.
const SPACING: u32 = 211;

pub fn free_address() -> SocketAddr {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let bind_next = |_| {
        let turn = process::id() * SPACING + TRIED.fetch_add(1, Ordering::Relaxed);
        let port = u16::try_from(PORTS.start + turn % (PORTS.end - PORTS.start)).unwrap();
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok()
    };
    PORTS.clone().find_map(bind_next).expect("a free port").local_addr().unwrap()
}
