//! The tests of the whole program and of its library. They are one program, since each further
//! one would have to be linked with all of the crate.

mod assign;
mod audit;
mod audit_out;
mod auditor;
mod claims;
mod common;
mod compare;
mod defer;
mod designs;
mod doubts;
mod drift;
mod escalate;
mod estimates;
mod experts;
mod extend;
mod formats;
mod gate;
mod imrmc;
mod joins;
mod judges;
mod junit;
mod label_doubts;
mod labels;
mod layers;
mod library;
mod like;
mod live;
#[cfg(unix)]
mod manual;
mod markdown;
mod measures;
mod misread;
#[cfg(unix)]
mod one_engine;
mod operators;
mod outside;
mod pages;
mod pages_stored;
mod plan;
mod queries;
mod readers;
mod reading;
mod receipts;
mod review;
mod review_doubts;
mod route;
mod sealed;
mod search;
mod serve;
mod several_files;
mod sheets;
#[cfg(unix)]
mod slurm;
mod snapshots;
mod stopping;
mod stored;
mod study_guards;
mod sweeps;
mod terms;
mod through_gate;
mod uneven_studies;
mod verify;
mod workbooks;
mod workflow;
#[allow(dead_code)]
#[path = "../../src/table/tests/writers.rs"]
mod writers;
#[cfg(unix)]
mod writing;
mod yaml;
