//! Routes frames between clients and one browser profile.
