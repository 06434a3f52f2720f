finetooth_layer(cluster SOURCES batches.cpp USES base)
