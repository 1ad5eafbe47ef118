//! Gates on servers: pairing, sync, teams, PostgreSQL and what administrators use.

mod teams;
