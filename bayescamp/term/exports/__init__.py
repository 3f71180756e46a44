"""What goes out: grades as a table or for an LMS, the report on the class, and feedback as a zip or on a hub."""
