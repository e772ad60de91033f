/* The environment variables through which the tool instructs the layer. */
#ifndef LAYER_ENVIRONMENT_H
#define LAYER_ENVIRONMENT_H

/* A file that the layer creates, as a sign that it was loaded. */
#define LAYER_MARKER_VARIABLE "WGTUNE_LAYER_MARKER"

/* A folder with a tally. The layer then captures launches there, and changes none. */
#define LAYER_CAPTURE_VARIABLE "WGTUNE_LAYER_CAPTURE"

/* If set, the layer does nothing. wgtune's own measurements must see the driver's real choice. */
#define LAYER_OFF_VARIABLE "WGTUNE_LAYER_OFF"

#endif
