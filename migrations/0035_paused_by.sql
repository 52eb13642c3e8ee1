-- The name of the lead who paused the bot. Null for the command line, and for a pause that began before this column.
alter table pause add column paused_by text;
