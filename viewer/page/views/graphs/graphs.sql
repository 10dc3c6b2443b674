-- viewer/graphs/graph_page.c makes this table. Where `svg` is NULL, `failure` says why.
SELECT * FROM temp.graph
