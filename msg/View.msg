# What one camera saw.
string camera
uint8[] jpeg
