SELECT * FROM temp.graph_node
