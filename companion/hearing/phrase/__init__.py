"""Was it the call, and when did it begin?"""
