//! The files that a command can write beside what it prints.
