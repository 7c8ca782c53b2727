//! A model of GAS replication between the server and one actor's client (N1 to N6).
//!
//! Both run the one simulator, on one clock. The server's world is the run's own. The client's is a copy of the
//! server's from one latency ago, in which the actor's predicted abilities run, and on which their effects are put
//! again after each update until the server's own are due.

mod client;
mod replica;
mod view;

pub(crate) use client::Client;

use crate::asset::{NetPolicy, Replication};
use crate::library::*;
use crate::sim::clock::Time;
use crate::sim::observe::*;
use crate::sim::prediction::*;
use crate::sim::store::{Aim, EntryNumber, Store};
use crate::sim::{Sim, State};
