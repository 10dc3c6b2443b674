-- Names, paths and source that would be markup, script or Graphviz syntax if they were not kept text.
UPDATE file SET text = text || '</script><!--<b id="odd">' || CAST(x'ff' AS TEXT);
UPDATE file SET path = '/src/<b id="odd">&amp;#?.c' WHERE id = 1;
UPDATE noun SET name = '<b id="odd">''</script>' WHERE id = 5;
UPDATE noun SET name = '__proto__' WHERE id = 6;
UPDATE noun SET name = '"]; a -> b {\N' || CAST(x'ff' AS TEXT) WHERE id = 1;
UPDATE launch SET command = '</title><b id="odd">';
