-- The words of the index in order, so that an unfinished one can be completed without reading its matches.
CREATE VIRTUAL TABLE search_words USING fts5vocab (search, instance);
