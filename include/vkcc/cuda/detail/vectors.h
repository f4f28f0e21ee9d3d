/* The toolkit's folder has links to our headers, and only from a linked folder does `..` lead back.
 */
#include "../../detail/vectors.def"
